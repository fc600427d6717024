package services_test

import "testing"

func TestKMS(t *testing.T) { runStories(t, "cloudkms.yaml") }
