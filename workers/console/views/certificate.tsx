import type { VNode } from "preact";
import type { Certificate, Study } from "../../../shared/domain/certificate.ts";
import { conclude, type Labelled, statementOf } from "../../../shared/evaluation/certification.ts";
import { percent } from "../../../shared/evaluation/statistics.ts";
import { causeOf, curveOf, type TooFew } from "../../../shared/evaluation/study.ts";
import type { AutoSendState } from "../auto-send-state.ts";
import { ProfileState } from "./controls.tsx";
import { Curve } from "./curve.tsx";
import { Field, ProfileTabs, Select } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Card, PostForm, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

/** The shares of bad replies that a lead can choose to certify. */
export const BOUNDS = [0.01, 0.02, 0.05, 0.1];

interface Sample {
  study: Study;
  labelled: Labelled[];
  left: number;
  /** The policy has changed since it was drawn. */
  isVoid: boolean;
  /** All that waits for a label, with the drafts that are mixed in. */
  waiting: number;
}

export interface CertificateProps {
  profiles: string[];
  state: AutoSendState;
  /** Only one that holds. */
  certificate: Certificate | undefined;
  /** The sample's size for each bound. */
  sizes: number[];
  sample: Sample | undefined;
  tooFew?: TooFew;
}

function Draw({ state: { profile }, sizes, tooFew }: CertificateProps): VNode {
  const { say } = useVisit();
  return (
    <>
      {tooFew && (
        <p class="notice bad" role="alert">
          {say("certificate.too_few", tooFew)} {say(`certificate.${causeOf(tooFew)}`)}
        </p>
      )}
      <PostForm action={linkTo("/certificate/draw", { profile: profile.name })} class="line fields-line">
        <Field title={say("certificate.bound")}>
          <Select
            name="bound"
            options={BOUNDS.map((bound, i) => [
              String(bound),
              say("certificate.bound_option", { bound: percent(bound), size: sizes[i] ?? 0 }),
            ])}
          />
        </Field>
        <button type="submit" class="primary">
          {say("certificate.draw")}
        </button>
      </PostForm>
    </>
  );
}

/** Nothing is shown of the labels until all are in, since that could sway the rest. */
function Result({ study, labelled }: Sample): VNode {
  const { say, language } = useVisit();
  const { certificate } = conclude(labelled, study.thresholds, study);
  const bad = labelled.filter(({ isBad }) => isBad).length;
  return (
    <>
      <Curve by_confidence={curveOf(labelled, study)} confidence={study.confidence} />
      <Card title={say("certificate.step_certify")}>
        <p>{say("certificate.found", { bad, labelled: labelled.length })}</p>
        {certificate ? (
          <PostForm action={linkTo("/certificate", { profile: study.profile })}>
            <p>{statementOf(certificate, language)}</p>
            <button type="submit" class="primary">
              {say("certificate.certify")}
            </button>
          </PostForm>
        ) : (
          <p class="notice bad">{say("certificate.not_shown", { bound: percent(study.max_false_allow) })}</p>
        )}
      </Card>
    </>
  );
}

function Labelling({ study, labelled, left, isVoid, waiting }: Sample): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("certificate.step_label")}>
      {isVoid ? (
        <p class="notice bad">{say("certificate.sample_void")}</p>
      ) : (
        <p role="status">
          <progress max={labelled.length + left} value={labelled.length} />
          {left > 0 ? say("certificate.labelling", { waiting }) : say("certificate.labelled")}{" "}
          {left > 0 && <a href="/review/labels">{say("label.blind_labelling")}</a>}
        </p>
      )}
      <PostForm action={linkTo("/certificate/drop", { profile: study.profile })}>
        <button type="submit" class="link">
          {say("certificate.drop")}
        </button>
      </PostForm>
    </Card>
  );
}

export function CertificatePage(props: CertificateProps): VNode {
  const { say, language } = useVisit();
  const { profiles, state, certificate, sample } = props;
  const { name, shadow } = state.profile;
  const toPolicy = <a href={linkTo("/policy", { profile: name })}>{say("policy.title")}</a>;
  return (
    <Layout title={say("certificate.page")} current="certificate">
      <header class="head">
        <h1>{say("certificate.page")}</h1>
        <ProfileTabs path="/certificate" profile={name} profiles={profiles} />
      </header>
      {certificate && (
        <p class="notice clean" role="status">
          {statementOf(certificate, language)} {say("quality.expiry")}: <When time={certificate.expires_at} />{" "}
          {shadow && (
            <>
              {say("certificate.leave_shadow")} {toPolicy}
            </>
          )}
        </p>
      )}
      <Card title={say("certificate.step_traffic")}>
        <p>
          {say(shadow ? "certificate.in_shadow" : "certificate.not_in_shadow")} {toPolicy}
        </p>
        <ul class="plain">
          <ProfileState {...state} />
        </ul>
      </Card>
      <Card title={say("certificate.step_draw")}>
        {sample ? (
          <p>
            {say("certificate.drawn", {
              size: sample.study.sample.length,
              bound: percent(sample.study.max_false_allow),
            })}
          </p>
        ) : (
          <Draw {...props} />
        )}
      </Card>
      {sample && <Labelling {...sample} />}
      {sample?.left === 0 && !sample.isVoid && <Result {...sample} />}
    </Layout>
  );
}
