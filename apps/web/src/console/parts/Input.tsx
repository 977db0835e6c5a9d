import { useId } from "preact/hooks";
import type { Look } from "./fields";

interface Props {
  field: Look;
  text: string;
  onText(text: string): void;
  /** What has been understood, shown in place of the hint. */
  echo?: string;
  problem?: string;
  isFirst?: boolean;
}

/** One field of a form, with its label above and a line of help below. */
export function Input({ field, text, onText, echo, problem, isFirst }: Props) {
  const { label, hint, choices, type = "text", inputMode, maxLength } = field;
  const id = useId();
  const help = problem || echo || hint;
  const control = {
    id,
    value: text,
    autofocus: isFirst,
    "aria-invalid": Boolean(problem),
    "aria-describedby": help && `${id}-help`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onText(currentTarget.value),
  };
  return (
    <div class={`field ${type}`}>
      <label for={id}>{label}</label>
      {choices ? (
        <select {...control}>
          {choices.map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      ) : (
        <input {...control} {...{ inputMode, maxLength }} type={type as "text"} autocomplete="off" />
      )}
      {help && (
        <small id={`${id}-help`} class={problem ? "loss" : "muted"} role={problem ? "alert" : undefined}>
          {help}
        </small>
      )}
    </div>
  );
}
