import { Suspense, useEffect } from "react";
import { Link, Route, Switch, useLocation, useRoute } from "wouter";
import { CampaignName, useCan } from "../api/session";
import { Empty, Loading } from "../ui/states";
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
    ({ path, needs, view: View }: Screen) => (
      <Route key={prefix + path} path={prefix + path}>
        {can(needs) ? <View /> : <Empty title="Your key does not open this screen">Ask for one that does.</Empty>}
      </Route>
    );
  return (
    <CampaignName value={campaign ?? ""}>
      <div className="shell">
        <Sidebar preferred={campaign ?? lastCampaign.get()} />
        <main key={location}>
          <Boundary>
            <Suspense fallback={<Loading />}>
              <Switch>
                {[...WORKSPACE_SCREENS.map(route("")), ...CAMPAIGN_SCREENS.map(route("/c/:campaign"))]}
                <Route>
                  <Empty title="There is no such page">
                    <Link href="/">Go to the campaigns</Link>
                  </Empty>
                </Route>
              </Switch>
            </Suspense>
          </Boundary>
        </main>
      </div>
      <Toasts />
    </CampaignName>
  );
}
