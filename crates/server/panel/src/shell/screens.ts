import type { ComponentType } from "react";
import type { Operation } from "../api/types";

export interface Screen {
  /** A route's pattern. A campaign's screens stand below `/c/NAME`. */
  path: string;
  load: () => Promise<{ default: ComponentType }>;
  /** Without this operation, the screen has nothing to show. */
  needs: Operation;
  /** Its title in the sidebar, and the key that leads to it after `g`. */
  entry?: [title: string, key: string];
}

const screen = (path: string, needs: Operation, load: Screen["load"], entry?: Screen["entry"]): Screen => ({
  path,
  needs,
  load,
  entry,
});

export const WORKSPACE_SCREENS = [
  screen("/", "list_campaigns", () => import("../screens/campaigns/Campaigns"), ["Campaigns", "h"]),
  screen("/keys", "list_keys", () => import("../screens/keys/Keys"), ["Keys", "k"]),
  screen("/activity", "list_activity", () => import("../screens/activity/Activity"), ["Activity", "a"]),
];

export const CAMPAIGN_SCREENS = [
  screen("", "get_campaign", () => import("../screens/overview/Overview"), ["Overview", "o"]),
  screen("/configuration", "get_config", () => import("../screens/configuration/Configuration"), [
    "Configuration",
    "c",
  ]),
  screen("/corpus", "list_samples", () => import("../screens/corpus/Corpus"), ["Corpus", "s"]),
  screen("/corpus/:id", "get_sample", () => import("../screens/sample/Sample")),
  screen("/observer", "read_observer", () => import("../screens/observer/Observer"), ["Observer", "w"]),
  screen("/workers", "list_workers", () => import("../screens/workers/Workers"), ["Workers", "m"]),
  screen("/playground", "run_program", () => import("../screens/playground/Playground"), ["Playground", "p"]),
  screen("/coverage", "get_coverage", () => import("../screens/coverage/Coverage"), ["Coverage", "v"]),
  screen("/findings", "list_findings", () => import("../screens/findings/Findings"), ["Findings", "f"]),
  screen("/findings/:id", "get_finding", () => import("../screens/findings/Finding")),
  screen("/research", "get_goal", () => import("../screens/research/Research"), ["Research", "r"]),
  screen("/proposals", "list_proposals", () => import("../screens/proposals/Proposals"), ["Proposals", "d"]),
  screen("/experiments", "list_experiments", () => import("../screens/experiments/Experiments"), ["Experiments", "e"]),
  screen("/skills", "generate_skill", () => import("../screens/skills/Skills"), ["Skill generator", "l"]),
];
