# A drain takes one pod of a role at a time. Pods that are not ready, as all are while Redis is down, do not hold it up.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-gateway }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: gateway } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-context }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: context } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-rules }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: rules } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-scorer }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: scorer } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-grounding }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: grounding } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-aggregator }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: aggregator } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-router }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: router } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-validator }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: validator } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-delivery }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: delivery } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-sweeper }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: sweeper } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: draftgate-archiver }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: archiver } }
