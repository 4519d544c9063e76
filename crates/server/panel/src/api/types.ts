import type { components, operations } from "./generated/openapi";

export type Schemas = components["schemas"];
export type Operation = keyof operations;

type Present<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;
type Content<T> = T extends { content: infer Types } ? Types[keyof Types] : never;
type Fields<Spec extends operations[Operation]> = Present<Spec["parameters"]["path"]> &
  Present<Spec["parameters"]["query"]> &
  Present<Content<Spec["requestBody"]>>;
type WithoutCampaign<T> = T extends unknown ? Omit<T, "campaign"> : never;

/** The fields of the path, the query and the body together. The campaign is the one in view, unless it is given. */
export type Request<O extends Operation> = WithoutCampaign<Fields<operations[O]>> & { campaign?: string };
export type Result<O extends Operation> = operations[O]["responses"] extends { 200: infer Ok } ? Content<Ok> : never;
/** One entry of the list or the page that an operation returns. */
export type Item<O extends Operation> = Result<O> extends (infer It)[] | { items: (infer It)[] } ? It : never;
