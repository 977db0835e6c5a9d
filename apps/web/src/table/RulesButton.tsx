import { useState } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Loaded, useLoad } from "../ui/Loaded";
import { table } from "../words/table";

export function RulesButton({ game }: { game: string }) {
  const [isOpen, setIsOpen] = useState(false);
  const rules = useLoad(async () => (isOpen ? import("../screens/rules/Rules") : undefined), [isOpen]);
  return (
    <>
      <button type="button" class="button plain" aria-label={table.rules()} onClick={() => setIsOpen(true)}>
        <Icon name="question" />
      </button>
      {isOpen && (
        <Dialog title={table.rules()} onClose={() => setIsOpen(false)}>
          <Loaded from={rules}>{({ default: Rules }) => <Rules game={game} />}</Loaded>
        </Dialog>
      )}
    </>
  );
}
