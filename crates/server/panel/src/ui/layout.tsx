import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { visible, words } from "./format";
import { useView } from "./hooks";

interface PageProps {
  title: string;
  /** Stands right after the title. */
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: PageProps) {
  return (
    <>
      <title>{`${visible(title)} · Espalier`}</title>
      <header className="row">
        <h1>{visible(title)}</h1>
        <div className="row grow">{about}</div>
        {actions}
      </header>
      {children}
    </>
  );
}

interface CardProps {
  title: string;
  actions?: ReactNode;
  className?: "narrow" | "wide" | "brief";
  children: ReactNode;
}

export function Card({ title, actions, className, children }: CardProps) {
  return (
    <section className={`card ${className ?? ""}`} aria-label={title}>
      <header className="row">
        <h2 className="clipped">{visible(title)}</h2>
        {actions}
      </header>
      <div>{children}</div>
    </section>
  );
}

/** Shows the one of its views that the URL names, or else the first. A view that is `false` is left out. */
export function Tabs({ views }: { views: Record<string, ReactNode> }) {
  const view = useView();
  const names = Object.keys(views).filter((name) => views[name] !== false);
  const current = view.oneOf("tab", names) ?? names[0] ?? "";
  return (
    <>
      <nav className="tabs" aria-label="Views">
        {names.map((name) => (
          <Link
            key={name}
            href={view.href({ tab: name, page: undefined })}
            aria-current={name === current ? "page" : undefined}
          >
            {words(name).replace(/^./, (first) => first.toUpperCase())}
          </Link>
        ))}
      </nav>
      <Fragment key={current}>{views[current]}</Fragment>
    </>
  );
}

/** Facts without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const known = Object.entries(facts).filter(([, value]) => Boolean(value));
  return (
    <dl className="facts padded">
      {known.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{typeof value === "string" ? visible(value) : value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
