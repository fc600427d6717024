package services_test

import "testing"

func TestBigQuery(t *testing.T) { runStories(t, "bigquery.yaml") }
