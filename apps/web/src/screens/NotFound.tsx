import { Page } from "../frame/Page";
import { common } from "../words/common";

export function NotFound() {
  return (
    <Page title={common.notFound()}>
      <a href="/">{common.lobby()}</a>
    </Page>
  );
}
