package services_test

import "testing"

func TestIAM(t *testing.T) { runStories(t, "iam.yaml") }
