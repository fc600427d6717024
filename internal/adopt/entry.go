package adopt

import (
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
)

// changes returns the entry that turns before into after, with the history of one whole run.
func changes(before, after *state.Snapshot, holder state.Holder) state.Entry {
	now := time.Now().UTC()
	entry := state.Entry{Meta: &after.Meta, Notes: []state.Note{{Time: now, Start: &holder}}}
	for _, r := range before.Sorted() {
		if after.Records[r.Key] == nil {
			entry.Remove = append(entry.Remove, r.Key)
		}
	}
	for _, r := range after.Sorted() {
		old := before.Records[r.Key]
		if r == old { // records are shared until they change
			continue
		}
		entry.Put = append(entry.Put, r)
		if old == nil && r.Exists() {
			entry.Notes = append(entry.Notes, state.Note{Time: now, URN: r.URN, Action: "import"})
		}
	}
	entry.Notes = append(entry.Notes, state.Note{Time: now, Result: "succeeded"})
	return entry
}

// seal encrypts the secrets that an entry has in clear, under the state's key. A state
// that has no key yet gets one if it needs one.
func seal(stack *engine.Stack, entry state.Entry) (state.Entry, error) {
	envelope := entry.Meta.Envelope
	vault := secrets.NewVault(func() (*secrets.Box, error) {
		if envelope != "" {
			return stack.Keyring.Open(envelope)
		}
		box, err := stack.NewBox()
		if err != nil {
			return nil, err
		}
		envelope = box.Envelope()
		return box, nil
	})
	sealed, err := entry.Convert(vault.Seal)
	if err != nil {
		return state.Entry{}, err
	}
	sealed.Meta.Envelope = envelope
	return sealed, nil
}
