# The dashboard of what nightly.yaml records. It keeps nothing, so it may have any number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: verifier
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: verifier}
  template:
    metadata:
      labels: {app.kubernetes.io/name: verifier}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: dashboard
          image: verifier # the one that you built and pushed
          # Add the name of your ingress with another --allow-host.
          args: [serve, --no-schedule, --host, 0.0.0.0, --allow-host, verifier]
          envFrom:
            - secretRef: {name: verifier}
          ports:
            - {name: http, containerPort: 8080}
          # Not /healthz: that fails when the docs are unreachable, which is when the dashboard is wanted.
          readinessProbe:
            tcpSocket: {port: http}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: verifier
spec:
  selector: {app.kubernetes.io/name: verifier}
  ports:
    - {name: http, port: 80, targetPort: http}
