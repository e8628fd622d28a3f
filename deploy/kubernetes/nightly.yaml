# The nightly run, split among four pods that share one PostgreSQL database. docs/service.md has the secrets.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: verifier-run
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 4 # the N of --shard, below
      parallelism: 4
      backoffLimitPerIndex: 3
      activeDeadlineSeconds: 7200
      podFailurePolicy:
        rules:
          # Wrong settings and bugs do not mend themselves. An outage, exit code 3, is tried again.
          - action: FailIndex
            onExitCodes: {operator: In, values: [2, 4]}
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: run
              image: verifier # the one that you built and pushed
              # Exit code 1 means findings, which go to the webhook and are no failure of the job.
              command: [tini, -e, "1", --, verifier]
              args: [run, --shard, "$(SHARD)/4", --repositories-from, /etc/verifier/repositories]
              env:
                - name: SHARD
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
              envFrom:
                - secretRef: {name: verifier}
              resources:
                requests: {cpu: 500m, memory: 512Mi}
                limits: {memory: 2Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: repositories, mountPath: /etc/verifier, readOnly: true}
                - {name: scratch, mountPath: /tmp}
          volumes:
            - name: repositories
              secret: {secretName: verifier-repositories}
            - name: scratch
              emptyDir: {}
