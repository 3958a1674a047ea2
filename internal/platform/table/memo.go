package table

import (
	"sync"
	"sync/atomic"

	"github.com/cldoctor/cldoctor/model"
)

const pageSize = 1 << 10

type page [pageSize]atomic.Pointer[entry]

// memo maps names to entries. Names are dense integers, so it is a paged array,
// which is read without a lock or a hash.
type memo struct {
	pages   atomic.Pointer[[]atomic.Pointer[page]]
	growing sync.Mutex
}

func (m *memo) slot(name model.Name) *atomic.Pointer[entry] {
	number := int(name / pageSize)
	if pages := m.pages.Load(); pages != nil && number < len(*pages) {
		if p := (*pages)[number].Load(); p != nil {
			return &p[name%pageSize]
		}
	}
	return &m.addPage(number)[name%pageSize]
}

func (m *memo) addPage(number int) *page {
	m.growing.Lock()
	defer m.growing.Unlock()
	var pages []atomic.Pointer[page]
	if current := m.pages.Load(); current != nil {
		pages = *current
	}
	if number >= len(pages) {
		grown := make([]atomic.Pointer[page], 2*number+64)
		for i := range pages {
			grown[i].Store(pages[i].Load())
		}
		pages = grown
		m.pages.Store(&grown)
	}
	pages[number].CompareAndSwap(nil, new(page))
	return pages[number].Load()
}
