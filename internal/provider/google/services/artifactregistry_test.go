package services_test

import "testing"

func TestArtifactRegistry(t *testing.T) { runStories(t, "artifactregistry.yaml") }
