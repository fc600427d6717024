package services_test

import "testing"

func TestSecretManager(t *testing.T) { runStories(t, "secretmanager.yaml") }
