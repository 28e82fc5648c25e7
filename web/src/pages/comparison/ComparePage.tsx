import { useCommits } from "../../api/commits";
import { Await, Empty } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { shortSha } from "../../lib/format";
import { useUrlState } from "../../lib/urlState";
import { hasFigures } from "../commits/measured";
import { StoredComparison } from "./StoredComparison";

const SUGGESTED_COMMITS = 30;

export function ComparePage() {
  const [params, update] = useUrlState();
  const commits = useCommits(SUGGESTED_COMMITS);
  const recent = commits.data?.items ?? [];
  const [newest, previous] = recent.filter(hasFigures).map(({ sha }) => shortSha(sha));
  const sides = { base: params.get("base") ?? previous, head: params.get("head") ?? newest };
  const { base, head } = sides;
  return (
    <>
      <PageHeader title="Compare" detail="Any two commits, from their stored figures">
        <form
          key={`${base} ${head}`}
          className="row"
          action={(data) =>
            update({ base: String(data.get("base")).trim(), head: String(data.get("head")).trim() })
          }
        >
          {Object.entries(sides).map(([side, revision]) => (
            <label key={side} className="field">
              {side}
              <input
                name={side}
                className="mono"
                size={12}
                list="revisions"
                defaultValue={revision}
                required
              />
            </label>
          ))}
          <datalist id="revisions">
            {recent.map(({ sha, subject }) => (
              <option key={sha} value={shortSha(sha)} label={subject} />
            ))}
          </datalist>
          <button className="primary">Compare</button>
          <button
            type="button"
            disabled={!base || !head}
            onClick={() => update({ base: head ?? null, head: base ?? null })}
          >
            Swap
          </button>
        </form>
      </PageHeader>
      {base && head ? (
        <StoredComparison base={base} head={head} />
      ) : (
        <Await query={commits} what="commits">
          {() => (
            <Empty title="Name two commits">Give their hashes above; HEAD is the newest.</Empty>
          )}
        </Await>
      )}
    </>
  );
}
