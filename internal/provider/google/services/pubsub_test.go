package services_test

import "testing"

func TestPubSub(t *testing.T) { runStories(t, "pubsub.yaml") }
