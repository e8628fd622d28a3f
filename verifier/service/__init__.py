"""The main job on a schedule: runs, their record, alerts and the dashboard."""
