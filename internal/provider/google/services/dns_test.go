package services_test

import "testing"

func TestDNS(t *testing.T) { runStories(t, "dns.yaml") }
