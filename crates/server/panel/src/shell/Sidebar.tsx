import { useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { useRead } from "../api/hooks";
import { key, useCan, useMe } from "../api/session";
import { useCampaignNames } from "./campaigns";
import { Select } from "../ui/controls";
import { useKeys, useShortcut } from "../ui/hooks";
import { Palette, type Command } from "./Palette";
import { campaignPath } from "./paths";
import { CAMPAIGN_SCREENS, WORKSPACE_SCREENS, type Screen } from "./screens";
import { Brand } from "./SignIn";
import { toggleScheme, useScheme } from "./theme";

interface Entry {
  title: string;
  key: string;
  href: string;
}

export function Sidebar({ preferred }: { preferred: string }) {
  const [me, can, scheme] = [useMe(), useCan(), useScheme()];
  const [location, navigate] = useLocation();
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  const names = useCampaignNames();
  const campaign = names.includes(preferred) ? preferred : names[0];

  const pending = useRead("list_proposals", campaign ? { campaign, state: "pending", limit: 0 } : undefined, {
    every: 10,
  }).data?.total;

  const entries = (screens: Screen[], prefix: string): Entry[] =>
    screens.flatMap(({ entry, needs, path }) =>
      entry && can(needs) ? { title: entry[0], key: entry[1], href: prefix + path } : [],
    );
  const workspace = entries(WORKSPACE_SCREENS, "");
  const own = campaign ? entries(CAMPAIGN_SCREENS, campaignPath(campaign)) : [];
  const all = [...own, ...workspace];
  const current = all.filter(({ href }) => `${location}/`.startsWith(`${href}/`) || href === location).at(-1);

  const previousKey = useRef("");
  useKeys((event, isTyping) => {
    const target = !isTyping && previousKey.current === "g" && all.find((entry) => entry.key === event.key);
    previousKey.current = isTyping ? "" : event.key;
    if (!target) return;
    event.stopPropagation();
    navigate(target.href);
  });
  useShortcut("Mod+k", () => setPaletteOpen(true));
  useShortcut("?", () => setPaletteOpen(true));

  const go = (title: string, href: string, hint?: string): Command => ({ title, hint, run: () => navigate(href) });
  const theme = { title: scheme === "dark" ? "Light theme" : "Dark theme", run: toggleScheme };
  const signOut = { title: "Sign out", run: () => key.set(null) };
  const commands = [
    ...all.map((entry) => go(entry.title, entry.href, `g ${entry.key}`)),
    ...names.map((name) => go(`Campaign ${name}`, campaignPath(name))),
    theme,
    signOut,
  ];
  const fromText = (text: string) => {
    if (!campaign) return [];
    const byId = [go(`Open sample ${text}`, campaignPath(campaign, `/corpus/${text}`))];
    return [
      ...(/^[\da-f]{4,}$/.test(text) ? byId : []),
      go(`Find samples that match ${text}`, campaignPath(campaign, "/corpus", { selector: text })),
      go(`Configure nodes named ${text}`, campaignPath(campaign, "/configuration", { find: text })),
    ];
  };

  const link = (entry: Entry) => (
    <Link key={entry.href} href={entry.href} aria-current={entry === current ? "page" : undefined}>
      {entry.title}
      {entry.title === "Proposals" && pending ? (
        <span className="badge warn" aria-hidden>
          {pending}
        </span>
      ) : (
        <kbd aria-hidden>g {entry.key}</kbd>
      )}
    </Link>
  );
  return (
    <nav className="sidebar" aria-label="Screens">
      <Brand />
      {workspace.map(link)}
      {campaign && (
        <Select label="Campaign" options={names} value={campaign} onChange={(name) => navigate(campaignPath(name))} />
      )}
      {own.map(link)}
      <span className="grow" />
      <button onClick={() => setPaletteOpen(true)}>
        Commands <kbd>Ctrl K</kbd>
      </button>
      <button onClick={theme.run}>{theme.title}</button>
      <button onClick={signOut.run}>
        Sign out <kbd className="clipped">{me.user}</kbd>
      </button>
      {isPaletteOpen && <Palette commands={commands} fromText={fromText} onClose={() => setPaletteOpen(false)} />}
    </nav>
  );
}
