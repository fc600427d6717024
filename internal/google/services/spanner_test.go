package services_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
)

// No read shows which statements made a database, and to run them again could drop a table.
func TestAnImportedDatabaseRunsOnlyLaterStatements(t *testing.T) {
	w := newWorld(t)
	w.take(step{Declare: map[string]map[string]any{
		"main spanner/v1:Instance": {"instanceId": "main", "displayName": "main", "config": "projects/demo/instanceConfigs/nam3"},
		"app spanner/v1:Database": {
			"instanceId": "${main.instanceId}", "createStatement": "CREATE DATABASE app", "extraStatements": []any{"CREATE TABLE a"},
		},
	}})
	records := w.records(w.stack)
	w.stack = w.newStack()
	w.check(w.stack.Edit(t.Context(), "import", true, func(e *engine.Editor) error {
		for name, record := range records {
			entry, err := e.ImportEntry(w.program[name].token, name, record.Object.ID)
			w.check(err)
			w.check(e.Commit(entry))
		}
		return nil
	}))
	w.take(step{Calls: []string{}, Warns: "taken to have these already"})
	w.take(step{
		Set:  map[string]any{"app.extraStatements": []any{"CREATE TABLE a", "CREATE TABLE b"}},
		Plan: []string{"update app extraStatements"}, Calls: []string{"databases.updateDdl"},
	})
}
