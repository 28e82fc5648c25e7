import { useSyncExternalStore } from "react";
import { stored, useStored } from "./stored";

export type Theme = "light" | "dark";

export const chosenTheme = stored("ringbench.theme");

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function followSystem(listener: () => void): () => void {
  systemDark.addEventListener("change", listener);
  return () => systemDark.removeEventListener("change", listener);
}

export function useTheme(): Theme {
  const chosen = useStored(chosenTheme);
  const dark = useSyncExternalStore(followSystem, () => systemDark.matches);
  return (chosen ? chosen === "dark" : dark) ? "dark" : "light";
}
