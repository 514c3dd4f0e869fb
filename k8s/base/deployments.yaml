# What differs by role. every-role.yaml has the rest, and docs/deploy.md the measurements behind the requests.
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-gateway }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: gateway } }
  template:
    metadata: { labels: { app.kubernetes.io/component: gateway } }
    spec:
      containers:
        - name: draftgate
          args: [worker, gateway]
          resources: { requests: { cpu: 250m } }
          # Requests go on coming for a moment after the pod is told to stop.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-context }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: context } }
  template:
    metadata: { labels: { app.kubernetes.io/component: context } }
    spec:
      containers:
        - name: draftgate
          args: [worker, context]
          resources: { requests: { cpu: 100m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-rules }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: rules } }
  template:
    metadata: { labels: { app.kubernetes.io/component: rules } }
    spec:
      containers:
        - name: draftgate
          args: [worker, rules]
          resources: { requests: { cpu: 250m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-scorer }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: scorer } }
  template:
    metadata: { labels: { app.kubernetes.io/component: scorer } }
    spec:
      containers:
        - name: draftgate
          args: [worker, scorer]
          resources: { requests: { cpu: 100m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-grounding }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: grounding } }
  template:
    metadata: { labels: { app.kubernetes.io/component: grounding } }
    spec:
      containers:
        - name: draftgate
          args: [worker, grounding]
          resources: { requests: { cpu: 250m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-aggregator }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: aggregator } }
  template:
    metadata: { labels: { app.kubernetes.io/component: aggregator } }
    spec:
      containers:
        - name: draftgate
          args: [worker, aggregator]
          resources: { requests: { cpu: 50m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-router }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: router } }
  template:
    metadata: { labels: { app.kubernetes.io/component: router } }
    spec:
      containers:
        - name: draftgate
          args: [worker, router]
          resources: { requests: { cpu: 100m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-validator }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: validator } }
  template:
    metadata: { labels: { app.kubernetes.io/component: validator } }
    spec:
      containers:
        - name: draftgate
          args: [worker, validator]
          resources: { requests: { cpu: 50m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-delivery }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: delivery } }
  template:
    metadata: { labels: { app.kubernetes.io/component: delivery } }
    spec:
      containers:
        - name: draftgate
          args: [worker, delivery]
          resources: { requests: { cpu: 50m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-sweeper }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: sweeper } }
  template:
    metadata: { labels: { app.kubernetes.io/component: sweeper } }
    spec:
      containers:
        - name: draftgate
          args: [worker, sweeper]
          resources: { requests: { cpu: 50m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: draftgate-archiver }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: archiver } }
  template:
    metadata: { labels: { app.kubernetes.io/component: archiver } }
    spec:
      containers:
        - name: draftgate
          args: [worker, archiver]
          resources: { requests: { cpu: 50m } }
