package workspace

// Notice tells the user of something that takes time, or that was done for them.
func (p *Packages) Notice(text string) { p.shared.Notice(text) }
