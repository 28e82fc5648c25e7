import { Link } from "react-router";
import { Empty } from "../components/Notice";
import { PageHeader } from "../components/PageHeader";

export function NotFoundPage() {
  return (
    <>
      <PageHeader title="No such page" />
      <Empty title="Nothing lives at this address">
        Check it for a slip, or start from the <Link to="/">overview</Link>.
      </Empty>
    </>
  );
}
