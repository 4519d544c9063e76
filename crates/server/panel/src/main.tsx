import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { call, hasStatus } from "./api/client";
import { queries } from "./api/hooks";
import { key, Me } from "./api/session";
import type { Result } from "./api/types";
import { Shell } from "./shell/Shell";
import { SignIn } from "./shell/SignIn";
import "./styles/index.css";
import { Loading } from "./ui/states";
import { useStore } from "./ui/store";

function App() {
  const secret = useStore(key);
  const { data: me, error } = useQuery({
    queryKey: ["me", secret],
    queryFn: () => call<Result<"get_me">>({ method: "GET", path: "/me" }, {}),
    enabled: secret !== null,
  });
  if (secret === null || hasStatus(error, 401) || (error && !me)) return <SignIn error={error} />;
  return me ? (
    <Me value={me}>
      <Shell />
    </Me>
  ) : (
    <Loading />
  );
}

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
