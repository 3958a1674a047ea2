package android

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/protomsg"
)

const setContents = "toc.pb"

// setFolders are where a set keeps the APKs that a device installs, the preferred first.
var setFolders = []string{"splits/", "", "standalones/"}

// The field numbers of bundletool's commands.proto.
const (
	resultVariant = 1

	variantAPKSet = 2
	variantNumber = 3

	setDescription = 2

	descriptionPath       = 2
	descriptionSplit      = 3
	descriptionStandalone = 4
)

// readSet returns the APKs of one variant. A set holds alternatives, which together would repeat every class.
func (b *builder) readSet(a *archive.Archive) []*apk {
	entries, note := b.listedVariant(a)
	if entries == nil {
		entries = likelyVariant(a)
	}
	var apks []*apk
	for _, entry := range entries {
		nested, err := a.Nested(entry)
		if err != nil {
			b.Fail(a.Name, err)
			continue
		}
		k := b.readAPK(nested, a)
		if !slices.ContainsFunc(apks, k.isAlternativeTo) {
			k.note, apks = note, append(apks, k)
		} else if k.hasClasses() {
			apks[0].note = fmt.Sprintf("%s holds alternatives for different devices; %s and its splits are checked", a.Name, path.Base(apks[0].Name))
		}
	}
	return apks
}

func (k *apk) isAlternativeTo(other *apk) bool {
	return k.manifest != nil && other.manifest != nil && k.manifest.pkg == other.manifest.pkg && k.split() == other.split()
}

// listedVariant reads bundletool's table of contents. It takes the first variant
// made of splits, since the later ones serve only newer devices.
func (b *builder) listedVariant(a *archive.Archive) (entries []string, note string) {
	if !a.Has(setContents) {
		return nil, ""
	}
	data, err := a.Read(setContents)
	var variants []variant
	if err == nil {
		variants, err = parseVariants(data)
	}
	if _, named := errors.AsType[*archive.Error](err); err != nil && !named {
		err = fmt.Errorf("%s cannot be read: %w", setContents, err)
	}
	if err != nil {
		b.Fail(a.Name, err)
	}
	if len(variants) == 0 {
		return nil, ""
	}
	chosen := variants[max(0, slices.IndexFunc(variants, func(v variant) bool { return v.split }))]
	if len(variants) > 1 {
		note = fmt.Sprintf("%s holds %d variants for different devices; variant %d is checked", a.Name, len(variants), chosen.number)
	}
	return chosen.entries, note
}

// variant is the APKs that one kind of device gets.
type variant struct {
	number  uint64
	split   bool
	entries []string
}

// parseVariants returns the installable variants of a toc.pb, by number.
func parseVariants(data []byte) ([]variant, error) {
	contents := protomsg.Parse(data)
	var variants []variant
	for message := range contents.Messages(resultVariant) {
		v := variant{number: message.Number(variantNumber)}
		for module := range message.Messages(variantAPKSet) {
			for description := range module.Messages(setDescription) {
				isSplit := description.Has(descriptionSplit)
				if v.split = v.split || isSplit; isSplit || description.Has(descriptionStandalone) {
					v.entries = append(v.entries, description.Text(descriptionPath))
				}
			}
		}
		if v.entries = plan.Unique(v.entries); len(v.entries) > 0 {
			variants = append(variants, v)
		}
	}
	if err := contents.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(variants, func(a, b variant) int { return cmp.Compare(a.number, b.number) })
	return variants, nil
}

// likelyVariant goes by names. Alternatives have a number appended, so the first variant sorts first.
func likelyVariant(a *archive.Archive) []string {
	for _, wanted := range setFolders {
		entries := a.Files(func(entry string) bool {
			folder, name := path.Split(entry)
			return folder == wanted && strings.HasSuffix(name, ".apk")
		})
		if len(entries) > 0 {
			return entries
		}
	}
	return nil
}
