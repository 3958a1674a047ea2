package outline

import "sync/atomic"

// Linked is what came of linking a batch.
type Linked struct {
	// Setting stands for the runtime, and Shapes for what each of the Index's names meant.
	Setting uint64
	Shapes  []uint64
	// Unsound lists the classes about which there was something to say.
	Unsound []uint16
}

// Store keeps one batch's results between runs.
type Store interface {
	// Load returns nil if it has none for the setting.
	Load(setting uint64) *Linked
	Save(*Linked)
}

// Memory has the latest result of a batch. It is safe for concurrent use.
type Memory struct {
	// Store may be nil.
	Store        Store
	latest       atomic.Pointer[Linked]
	asked, saved atomic.Bool
}

// IsWorthRemembering reports whether a result may be of use again. Without a Store,
// that takes a second loader or deployable that asks.
func (m *Memory) IsWorthRemembering() bool { return m.asked.Swap(true) || m.Store != nil }

// Recall returns an earlier result; nil if there is none.
func (m *Memory) Recall(setting uint64) *Linked {
	earlier := m.latest.Load()
	if earlier != nil && earlier.Setting == setting {
		return earlier
	}
	if m.Store == nil {
		return nil
	}
	earlier = m.Store.Load(setting)
	m.latest.Store(earlier)
	return earlier
}

// Remember keeps a result that differs from the recalled one. Only a run's first is saved.
func (m *Memory) Remember(l *Linked) {
	if m.latest.Store(l); m.Store != nil && !m.saved.Swap(true) {
		m.Store.Save(l)
	}
}
