# What the Deployments share. kustomization.yaml lays it over each.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-role
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: draftgate }
  template:
    metadata:
      labels: { app.kubernetes.io/name: draftgate }
    spec:
      # A worker that is told to stop gives its jobs DRAFTGATE_DEADLINE_MS to end. Keep this 30 s longer.
      terminationGracePeriodSeconds: 90
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: draftgate }
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: draftgate
          image: draftgate
          ports: [{ name: http, containerPort: 8080 }]
          envFrom:
            - configMapRef: { name: draftgate-env }
            - secretRef: { name: draftgate }
          volumeMounts: [{ name: config, mountPath: /etc/draftgate, readOnly: true }]
          resources:
            requests: { memory: 320Mi }
            # It leaves room for a command such as `draftgate doctor` beside the worker.
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          # It does not depend on Redis, so that an outage there restarts nothing.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
      volumes:
        - name: config
          configMap: { name: draftgate-config }
