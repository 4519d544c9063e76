import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, Route, Switch, useLocation, useRoute } from "wouter";
import { CampaignName, useCan } from "../api/session";
import { Empty, Loaded } from "../ui/states";
import { createSavedStore } from "../ui/store";
import { Toasts } from "../ui/Toasts";
import { Boundary } from "./Boundary";
import { CAMPAIGN_SCREENS, WORKSPACE_SCREENS, type Screen } from "./screens";
import { Sidebar } from "./Sidebar";

/** Its screens stay in the sidebar while one of the workspace is in view. */
const lastCampaign = createSavedStore(localStorage, "campaign", "");

export function Shell() {
  const can = useCan();
  const [location] = useLocation();
  const campaign = useRoute("/c/:campaign/*?")[1]?.campaign;
  useEffect(() => {
    if (campaign) lastCampaign.set(campaign);
  }, [campaign]);

  const route =
    (prefix: string) =>
    ({ path, needs, load }: Screen) => (
      <Route key={prefix + path} path={prefix + path}>
        {can(needs) ? (
          <View name={prefix + path} load={load} />
        ) : (
          <Empty title="Your key does not open this screen">Ask for one that does.</Empty>
        )}
      </Route>
    );
  return (
    <CampaignName value={campaign ?? ""}>
      <div className="shell">
        <Sidebar preferred={campaign ?? lastCampaign.get()} />
        <main key={location}>
          <Boundary>
            <Switch>
              {[...WORKSPACE_SCREENS.map(route("")), ...CAMPAIGN_SCREENS.map(route("/c/:campaign"))]}
              <Route>
                <Empty title="There is no such page">
                  <Link href="/">Go to the campaigns</Link>
                </Empty>
              </Route>
            </Switch>
          </Boundary>
        </main>
      </div>
      <Toasts />
    </CampaignName>
  );
}

/** Suspense would do, but React holds a screen back for 300 ms once it has shown a fallback. */
function View({ name, load }: { name: string; load: Screen["load"] }) {
  const code = useQuery({
    queryKey: ["screen", name],
    queryFn: load,
    staleTime: "static",
    gcTime: Infinity,
    structuralSharing: false,
  });
  return <Loaded query={code}>{({ default: Content }) => <Content />}</Loaded>;
}
