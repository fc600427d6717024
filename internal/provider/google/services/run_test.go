package services_test

import "testing"

func TestCloudRun(t *testing.T) { runStories(t, "run.yaml") }
