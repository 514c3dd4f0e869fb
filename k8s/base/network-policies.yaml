# Whatever these do not allow is refused. Policies add up, so an overlay opens more with one of its own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: draftgate-every-role
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: draftgate }
  policyTypes: [Ingress, Egress]
  ingress:
    # Prometheus.
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
      ports: [{ port: http }]
  egress:
    # DNS, Redis and Sentinel.
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
        - { port: 6379 }
        - { port: 6380 }
        - { port: 26379 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: draftgate-callers
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: draftgate, app.kubernetes.io/component: gateway }
  policyTypes: [Ingress]
  ingress:
    # Give this label to the namespaces of the ingress controller and of callers inside the cluster.
    - from: [{ namespaceSelector: { matchLabels: { draftgate/caller: "true" } } }]
      ports: [{ port: http }]
---
# The CRM, the model and the receivers of deliveries. The gateway is here since it checks a reviewer's edit itself.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: draftgate-https
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: draftgate }
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [gateway, context, scorer, grounding, validator, delivery]
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 443 }]
---
# The history's PostgreSQL. The delivery role reads it for the weekly digest.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: draftgate-database
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: draftgate }
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [gateway, delivery, archiver]
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
