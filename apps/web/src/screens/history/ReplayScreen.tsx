import { client } from "../../session/client";
import { FairnessButton } from "../../table/fairness/Fairness";
import { Replay } from "../../table/replay/Replay";

export default function ReplayScreen({ id }: { id: string }) {
  return (
    <Replay key={id} client={client} tableId={id} back="/matches">
      <FairnessButton tableId={id} />
    </Replay>
  );
}
