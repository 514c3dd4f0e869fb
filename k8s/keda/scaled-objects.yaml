# The query counts a queue's waiting and running jobs. The threshold is three quarters of what one worker runs at once.
# In a namespace of another name, change the name in each query.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-context }
spec:
  scaleTargetRef: { name: draftgate-context }
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="context"}))
        threshold: "24"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-rules }
spec:
  scaleTargetRef: { name: draftgate-rules }
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="rules"}))
        threshold: "12"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-scorer }
spec:
  scaleTargetRef: { name: draftgate-scorer }
  maxReplicaCount: 20
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="scorer"}))
        threshold: "24"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-grounding }
spec:
  scaleTargetRef: { name: draftgate-grounding }
  maxReplicaCount: 20
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="grounding"}))
        threshold: "12"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-aggregator }
spec:
  scaleTargetRef: { name: draftgate-aggregator }
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="aggregator"}))
        threshold: "12"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-router }
spec:
  scaleTargetRef: { name: draftgate-router }
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="router"}))
        threshold: "12"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: draftgate-validator }
spec:
  scaleTargetRef: { name: draftgate-validator }
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (state) (draftgate_queue_depth{namespace="draftgate", queue="validator"}))
        threshold: "24"
