import { useQuery } from "@tanstack/react-query";
import { backend, type WorkflowRef } from "../backend";
import { queryClient } from "../backend/queries";

// Checks are kept outside the stores, so no store tells of a change to them.
const CHECKS = ["checks"];

export function useChecks(workflow: WorkflowRef) {
  return useQuery({
    queryKey: [...CHECKS, workflow.store, workflow.id],
    queryFn: () => backend.projectChecks(workflow),
    staleTime: 0,
    gcTime: 0,
  });
}

export async function changeChecks(write: Promise<unknown>) {
  await write;
  await queryClient.invalidateQueries({ queryKey: CHECKS });
}
