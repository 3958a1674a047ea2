package android

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/format/elfdeps"
	"github.com/cldoctor/cldoctor/model"
)

// nativeEntry splits FOLDER/ABI/NAME.so.
func nativeEntry(entry, folder string) (abi, name string, fits bool) {
	parts := strings.Split(entry, "/")
	if len(parts) != 3 || parts[0] != folder || !strings.HasSuffix(entry, ".so") {
		return "", "", false
	}
	return parts[1], parts[2], true
}

func nativeEntries(a *archive.Archive, folder string) []string {
	return a.Files(func(entry string) bool {
		_, _, fits := nativeEntry(entry, folder)
		return fits
	})
}

// readNativeCode is nil where the libraries may be elsewhere: in a split, an app or a plugin's folder that is not given.
func (p *part) readNativeCode(a app) *model.NativeCode {
	native := &model.NativeCode{ABIs: map[string]map[string]*elfdeps.Library{}, OfDevice: slices.Clone(p.builder.Config.List("android-system-libraries"))}
	for _, k := range a {
		native.OfDevice = append(native.OfDevice, k.manifest.nativeLibraries...)
		for _, entry := range nativeEntries(k.files, "lib") {
			abi, name, _ := nativeEntry(entry, "lib")
			if native.ABIs[abi] == nil {
				native.ABIs[abi] = map[string]*elfdeps.Library{}
			}
			native.ABIs[abi][name] = p.readLibrary(k, entry)
		}
	}
	m := a.manifest()
	if m.split != "" || m.instruments != "" || len(native.ABIs) == 0 && m.needsSplits && len(a) == 1 {
		return nil
	}
	dropUnchosen(native, p.builder.Config.List("android-abis"))
	return native
}

// readLibrary is nil for a file that is no library. Apps keep other files there, to have them unpacked.
func (p *part) readLibrary(k *apk, entry string) *elfdeps.Library {
	data, err := k.files.Read(entry)
	if err != nil {
		p.builder.Fail(k.Name, err)
		return nil
	}
	library, err := elfdeps.Read(data)
	if err != nil {
		p.Notef("what %s needs and offers was not checked, because %v", k.files.NameOf(entry), err)
	}
	return library
}

// dropUnchosen leaves the ABIs that some device picks. Each line of the list has those of one sort of device, the preferred first.
func dropUnchosen(native *model.NativeCode, devices []string) {
	chosen := map[string]map[string]*elfdeps.Library{}
	for _, line := range devices {
		for abi := range strings.FieldsSeq(line) {
			if native.ABIs[abi] != nil {
				chosen[abi] = native.ABIs[abi]
				break
			}
		}
	}
	native.ABIs = chosen
}

// packedLibrary is the first AAR that has a native library.
type packedLibrary struct {
	in *archive.Archive
	// sources has that of its classes, if it has any.
	sources []*model.Source
}

// compareNativeCopies reports the libraries of an AAR of which an earlier one has another copy.
func (p *part) compareNativeCopies(l *model.Loader, a *archive.Archive, sources []*model.Source) {
	own, reported := packedLibrary{a, sources[:min(1, len(sources))]}, map[string]bool{}
	for _, entry := range nativeEntries(a, "jni") {
		first, isRepeated := p.packed[entry]
		if !isRepeated {
			p.packed[entry] = own
		} else if _, name, _ := nativeEntry(entry, "jni"); !reported[name] && p.digest(first.in, entry) != p.digest(a, entry) {
			reported[name] = true
			p.AddDefect(model.Defect{
				Kind: model.NativeCopies, Loader: l, Sources: slices.Concat(first.sources, own.sources), Found: name,
				Entries: []string{first.in.Title(), a.Title()},
			})
		}
	}
}

func (p *part) digest(a *archive.Archive, entry string) [sha256.Size]byte {
	data, err := a.Read(entry)
	if err != nil {
		p.builder.Fail(a.Name, err)
	}
	return sha256.Sum256(data)
}
