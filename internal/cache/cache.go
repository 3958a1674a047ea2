// Package cache keeps parsed classes, and what came of linking them, on disk between runs.
//
// An entry is named by a hash of the bytes that were parsed and of the program
// that parsed them, so it is never stale and needs no lock: writers race to
// rename equal files into place. Nothing here fails. An entry that is missing,
// damaged or cannot be written only means parsing again.
package cache

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/blake3"

	"github.com/cldoctor/cldoctor/internal/memory"
	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/model"
)

const (
	// DefaultSize is the most that a cache holds, in bytes.
	DefaultSize = 512 << 20

	// Entries are spread over folders, so that a run which writes little lists little.
	// With more of them, one large application could overfill a folder by chance.
	folders = 4
	// leastCharge is what the smallest entry counts for, which bounds their number.
	leastCharge = 32 << 10
	// An entry's time is when it was last used, give or take this much.
	useResolution = time.Hour
	partialSuffix = ".partial"
)

// Key names an entry.
type Key [32]byte

func (k Key) folder() byte { return k[0] / (256 / folders) }

// Cache is a directory of entries. It is safe for concurrent use, by many processes.
type Cache struct {
	ctx        context.Context // has the budget that mapped entries count toward
	dir        string
	folderSize int64
	program    []byte
	written    [folders]atomic.Bool
	readOnly   atomic.Bool
}

// Open returns the cache of at most size bytes under dir, which need not exist
// yet. It is nil if the running program cannot be identified.
func Open(ctx context.Context, dir string, size int64) *Cache {
	program := programIdentity()
	if program == nil {
		return nil
	}
	return &Cache{ctx: ctx, dir: filepath.Join(dir, "classes"), folderSize: size / folders, program: program}
}

// programIdentity changes whenever the parser or the layout of its output could.
var programIdentity = sync.OnceValue(func() []byte {
	path := "/proc/self/exe" // which stays right when the file is replaced
	if _, err := os.Stat(path); err != nil {
		path, _ = os.Executable()
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	// The linker puts the build ID, a hash of the whole program, near its start.
	head := make([]byte, 32<<10)
	if _, err := io.ReadFull(file, head); err != nil {
		return nil
	}
	h := blake3.New()
	_, _ = h.Write(head)
	if !bytes.Contains(head, []byte("\x04\x00\x00\x00Go\x00\x00")) && !bytes.Contains(head, []byte("Go build ID: \"")) {
		if _, err := io.Copy(h, file); err != nil {
			return nil
		}
	}
	return h.Sum(nil)
})

// Hash makes the Key for what is written to it.
type Hash struct{ *blake3.Hasher }

// NewHash starts a Key. That of a nil Cache is good within one run.
func (c *Cache) NewHash() Hash {
	h := blake3.New()
	if c != nil {
		_, _ = h.Write(c.program)
	}
	return Hash{h}
}

// Key returns the key for what was written.
func (h Hash) Key() Key { return Key(h.Sum(nil)) }

func (c *Cache) folder(index byte) string { return filepath.Join(c.dir, fmt.Sprintf("%x", index)) }

func (c *Cache) path(key Key) string {
	return filepath.Join(c.folder(key.folder()), hex.EncodeToString(key[:]))
}

// checksum starts with the key, so that a file under another's name is damaged too.
func checksum(key Key) hash.Hash32 {
	sum := crc32.NewIEEE()
	_, _ = sum.Write(key[:])
	return sum
}

// Get returns what was put under the key, and its outline; nil if there is no sound entry.
func (c *Cache) Get(key Key) (*Entry, *outline.Batch) {
	payload, release := c.read(key)
	e := decode(payload)
	if e == nil {
		release()
		return nil, nil
	}
	batch := e.outline()
	batch.Store = results{c, key}
	runtime.AddCleanup(e, func(release func()) { release() }, release)
	return e, batch
}

// Put stores the classes of one parser, among which nil stands for one that failed. From
// then on, what comes of linking them is stored too.
func (c *Cache) Put(key Key, classes []*model.Class, batch *outline.Batch) {
	if c.write(key, func(out io.Writer) { encode(out, classes, batch) }) {
		batch.Store = results{c, key}
	}
}

// read maps a file, since most runs need little of it. The payload is nil unless it is sound.
// No writer changes a file in place.
func (c *Cache) read(key Key) (payload []byte, release func()) {
	path, release := c.path(key), func() {}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > c.folderSize {
		return nil, release
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, release
	}
	defer file.Close()
	unreserve, hasRoom := memory.Reserve(c.ctx, info.Size())
	if !hasRoom {
		return nil, release
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, unreserve
	}
	release = func() {
		_ = data.Unmap()
		unreserve()
	}
	end, sum := max(0, len(data)-crc32.Size), checksum(key)
	if _, _ = sum.Write(data[:end]); !bytes.Equal(data[end:], sum.Sum(nil)) {
		return nil, release
	}
	if now := time.Now(); now.Sub(info.ModTime()) > useResolution {
		_ = os.Chtimes(path, now, now)
	}
	return data[:end], release
}

// write reports whether the file is in place.
func (c *Cache) write(key Key, fill func(io.Writer)) bool {
	if c.readOnly.Load() {
		return false
	}
	path := c.path(key)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	file, err := os.CreateTemp(filepath.Dir(path), "*"+partialSuffix)
	if err != nil {
		c.readOnly.Store(true)
		return false
	}
	c.written[key.folder()].Store(true)
	out, sum := bufio.NewWriter(file), checksum(key)
	fill(io.MultiWriter(sum, out))
	_, _ = out.Write(sum.Sum(nil))
	// No sync: if the machine stops, the checksum tells.
	err = out.Flush()
	size, _ := file.Seek(0, io.SeekCurrent)
	if file.Close() != nil || err != nil || size > c.folderSize || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
		return false
	}
	return true
}

// Trim brings the folders that were written to back within their size, by
// deleting the entries that were used longest ago, and what killed runs left.
func (c *Cache) Trim() {
	if c == nil {
		return
	}
	for i := range c.written {
		if c.written[i].Swap(false) {
			c.trim(c.folder(byte(i)))
		}
	}
}

func (c *Cache) trim(folder string) {
	entries, _ := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isOurs(info.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		total += max(file.Size(), leastCharge)
		abandoned := strings.HasSuffix(file.Name(), partialSuffix) && time.Since(file.ModTime()) > useResolution
		if total > c.folderSize || abandoned {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

// isOurs spares a user's files, since --cache-dir may name a folder that has some.
func isOurs(name string) bool {
	key, err := hex.DecodeString(name)
	return err == nil && len(key) == len(Key{}) || strings.HasSuffix(name, partialSuffix)
}
