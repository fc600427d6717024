package state

// Shared returns those of the records whose cloud objects s has too.
func (s *Snapshot) Shared(records []*Record) (shared []*Record) {
	type object struct{ identity, id string }
	own := map[object]bool{}
	for _, r := range s.Records {
		if r.Exists() {
			own[object{r.Object.Identity, r.Object.ID}] = true
		}
	}
	for _, r := range records {
		if r.Exists() && own[object{r.Object.Identity, r.Object.ID}] {
			shared = append(shared, r)
		}
	}
	return shared
}
