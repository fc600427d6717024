// Package gcs keeps state in a Cloud Storage bucket, through the JSON API. It promises
// what state.Store does, whatever the clocks say and however long a process sleeps. It
// finds no credentials: the caller's HTTP client sends them.
//
// # The log
//
// A stack is a log of numbered objects, PREFIX/PROJECT/STACK/SLOT. Each is created once,
// on the condition that its name is free, and never changed. An append, a claim of the
// lock, a renewal and a release each take the slot after the last, so they are totally
// ordered, and of two rivals for a slot one wins. The highest slot is the head. An
// object's header is in its metadata, so one listing shows the lock and what to fetch.
//
// # Compaction
//
// Each object names a parent and holds all that changed since. The state is the chain
// from the head back to a base, which has no parent. To compact, an append also carries
// the last links of the chain and names an earlier parent, or none, so compacting costs
// no request and is as atomic as any append. Objects that the chain passes over are
// deleted afterwards, once they are a second old: no name is written twice in a second.
//
// An object is deleted only after a higher one covers it, and listings ascend. So even a
// listing that races with the writer ends at a true head, no older than the one at its
// start. A reader fetches the generations that it listed, and lists again if one is gone.
//
// # The lock
//
// The head's writer holds the lock, unless the head is a release or, by the server's
// clock, older than the lease that it states. An idle holder renews with empty objects.
// Time decides only when a rival may try. What keeps two holders apart is this:
//
//  1. A takeover claims the very slot that the old holder must write next. That object is
//     a fence and is never deleted, not even with the stack. Whenever the old holder
//     wakes, its write is refused.
//  2. Other names do come free again, so a claimant that slept between its listing and
//     its claim may fill one. It therefore lists again, and holds the lock only if its
//     claim is the head. A stray claim, like a late copy of any request, lies below the
//     head and outside the chain, where nothing reads it.
//  3. A write whose reply was lost is sent again. If the slot is taken, the id in its
//     header says by which write. A holder that cannot find out appends no more.
//  4. An append that took long may have been stored just before a takeover, so it is
//     acknowledged only after a renewal has succeeded.
package gcs
