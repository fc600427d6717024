package state_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
	"github.com/purlin-iac/purlin/internal/value"
)

func sampleExport(t testing.TB) string {
	entry := storetest.First(storetest.Record(1), storetest.Record(2, 1))
	entry.Meta.Outputs = value.Object{"password": value.Sealed("abc")}
	entry.Open = []*state.Intent{{Key: 3, Op: state.Create, Goal: storetest.Record(3, 2)}}
	data, err := storetest.Snapshot(entry).Export()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestParseExportRefuses(t *testing.T) {
	sample := sampleExport(t)
	for _, tc := range [][3]string{
		{"", "", ""},
		{`"format": 2`, `"format": 3, "novel": 1`, "upgrade Purlin"},
		{`"format": 2,`, ``, "no format number"},
		{`"serial"`, `"cereal"`, "cereal"},
		{`"records": [`, `"records": [null,`, "is null"},
		{`"key": 2`, `"key": 1`, "same key"},
		{`"key": 1`, `"key": 7`, "does not exist"},
		{`"key": 1`, `"key": 9223372036854775807`, "over the limit"},
		{`$sealed`, `$secret`, "in clear"},
		{`"envelope": "envelope",`, ``, "not the envelope"},
		{sample, sample + sample, "not whole JSON"},
		{sample, `{"format":1,"seed":"s"}`, "no list of records"},
	} {
		if _, err := state.ParseExport([]byte(strings.Replace(sample, tc[0], tc[1], 1))); !says(err, tc[2]) {
			t.Errorf("%.40q: got %v", tc, err)
		}
	}
	for size := range len(sample) - 1 {
		if _, err := state.ParseExport([]byte(sample[:size])); err == nil {
			t.Fatalf("an export cut to %d bytes was accepted", size)
		}
	}
}

func TestExportRefusesSecretsInClear(t *testing.T) {
	s := storetest.Snapshot(storetest.First())
	s.Outputs = value.Object{"a": value.String("canary").Secret()}
	if data, err := s.Export(); err == nil || len(data) > 0 {
		t.Errorf("got %s, %v", data, err)
	}
}

// What is accepted must export as itself, and be fit to take another stack's place.
func FuzzParseExport(f *testing.F) {
	f.Add([]byte(sampleExport(f)))
	f.Add([]byte(`{"format":1,"seed":"s","records":[{"key":1,"urn":"urn:pulumi:s::p::t::n","kind":"managed"}],` +
		`"intents":[{"key":1,"op":"delete"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := state.ParseExport(data)
		if err != nil {
			return
		}
		first, _ := s.Export()
		again, err := state.ParseExport(first)
		if err != nil {
			t.Fatalf("%v in\n%s", err, first)
		}
		stack := storetest.Snapshot(storetest.First(storetest.Record(41)))
		stack.Apply(again.Replacing(stack, "prod", "mall"))
		if len(stack.Records) != len(s.Records) || len(stack.Intents) != len(s.Intents) || stack.Seed == s.Seed {
			t.Fatalf("the import kept the wrong records or seed: %+v", stack)
		}
		if second, _ := again.Export(); !bytes.Equal(first, second) {
			t.Fatalf("%s\ncame back as\n%s", first, second)
		}
	})
}
