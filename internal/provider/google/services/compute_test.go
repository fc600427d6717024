package services_test

import "testing"

func TestCompute(t *testing.T) { runStories(t, "compute_*.yaml") }
