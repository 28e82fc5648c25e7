import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { queryClient } from "./api/queryClient";
import { AppRoutes } from "./shell/AppRoutes";
import { giveHeadStart } from "./shell/headStart";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/tables.css";

giveHeadStart(location.pathname);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      {/* Text fields keep their value in the address, so it must change as they are typed in. */}
      <BrowserRouter useTransitions={false}>
        <AppRoutes />
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
