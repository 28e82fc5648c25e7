/** A name such as scheme/impl/operation, which wraps at its slashes if it has to wrap. */
export function PathName({ name }: { name: string }) {
  return name.split(/(?<=\/)/).map((part, index) => (
    <span key={index} className="name-part">
      {part}
    </span>
  ));
}
