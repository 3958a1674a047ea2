package link

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// serviceFile lists the providers of one service in one source.
type serviceFile struct {
	space     spaceID
	element   *model.Element
	providers []model.Name
	// flaw says why ServiceLoader refuses the whole file; empty if it does not.
	flaw string
}

func (k *Linker) indexServices() map[model.Name][]serviceFile {
	files := map[model.Name][]serviceFile{}
	for id, s := range k.spaces {
		for i, e := range s.loader.Path {
			if e.Source.Content == nil {
				continue
			}
			for _, resource := range e.Source.Content.Resources() {
				service, isListed := strings.CutPrefix(resource.Name, servicefile.Folder)
				if !isListed || !isBinaryName(service) {
					continue
				}
				// The scan reports an entry that it cannot read.
				if data, err := e.Source.Content.ReadResource(resource.Name); err == nil {
					name := model.ClassName(service)
					files[name] = append(files[name], serviceFile{spaceID(id), &s.loader.Path[i], providersIn(data), servicefile.Flaw(string(data))})
				}
			}
		}
	}
	return files
}

// indexListed maps a source to the providers that it lists.
func (f *facts) indexListed() map[*model.Source][]model.Name {
	listed := map[*model.Source][]model.Name{}
	for _, service := range slices.SortedFunc(maps.Keys(f.services()), symbol.Compare) {
		for _, file := range f.services()[service] {
			listed[file.element.Source] = append(listed[file.element.Source], file.providers...)
		}
	}
	return listed
}

// providersIn passes over other lines, as frameworks keep their own formats in
// this folder. Like the JDK, it takes a byte order mark for a part of the name.
func providersIn(data []byte) (providers []model.Name) {
	for _, line := range servicefile.Lines(string(data)) {
		if isBinaryName(line) {
			providers = append(providers, model.ClassName(line))
		}
	}
	return providers
}

func isBinaryName(text string) bool { return text != "" && !strings.ContainsAny(text, " \t/=:;,-[<\"") }

// filesFor returns a service's files, without those that a trial has removed.
func (k *Linker) filesFor(service model.Name, facts *facts) []serviceFile {
	return slices.DeleteFunc(slices.Clone(facts.services()[service]), func(file serviceFile) bool {
		return k.graph.Changed(model.Removing, k.spaces[file.space].loader, file.element.Source)
	})
}

// Services returns, sorted, those that have a file.
func (s *Survey) Services() []model.Name {
	return slices.SortedFunc(maps.Keys(s.facts.services()), symbol.Compare)
}

// HasProviders reports whether a service has a file.
func (s *Survey) HasProviders(service model.Name) bool { return len(s.facts.services()[service]) > 0 }

// Providers returns the classes that ServiceLoader comes to for a method, if one is known, and the faults
// that it meets. It takes that method's loader for the context class loader, but returns what others see too.
func (s *Survey) Providers(service *Class, user Member) (providers []*Class, faults []*Fault) {
	return s.linker.providers(service, user, s.facts)
}

func (k *Linker) providers(service *class, user member, facts *facts) (providers []*class, faults []*Fault) {
	in := inspection{scope: scope{Linker: k, from: user.owner}, at: user.at}
	for _, file := range k.filesFor(service.name, facts) {
		source, space := file.element.Source, file.space
		visible := user.owner != nil && k.spaces[user.owner.space].loader.Sees(k.spaces[space].loader)
		if visible {
			space = user.owner.space
		}
		if visible && file.flaw != "" {
			f := in.report(MalformedServiceFile, serviceConfiguration, service, fmt.Sprintf("in %s%s of %s, %s", servicefile.Folder, service.name.Binary(), source.Title(), file.flaw))
			f.Target, f.OnPlatform, f.Suspects = source, false, nil
			continue
		}
		for _, name := range file.providers {
			provider := k.class(space, name)
			if provider.err == nil && provider.IsA(service) || provider.err != nil && (visible || user.owner == nil) {
				providers = append(providers, provider)
			}
			if !visible {
				continue
			}
			if f := in.checkProvider(service, provider); f != nil {
				f.Reason += "; " + source.Title() + " lists it in " + servicefile.Folder + service.name.Binary()
			}
		}
	}
	for _, f := range in.faults {
		f.service = service.name
	}
	return providers, in.faults
}

func (in *inspection) checkProvider(service, provider *class) *Fault {
	switch err := provider.err; {
	case err != nil && err.subtype == nil && err.kind == MissingClass:
		f := in.report(MissingClass, serviceConfiguration, provider, "the provider is not found")
		f.Doubtful = len(in.holders(provider.name)) > 0 // the context class loader may see it
		return f
	case err != nil:
		f, _ := in.loads(provider)
		return f
	case provider.Opaque || provider.OnPlatform() || provider.found.Element.Module != "":
		return nil
	case !provider.IsA(service) && !provider.unrooted:
		return in.reportNoSubtype(provider, service, serviceConfiguration, "implement")
	}
	at := provider.method(selector{constructor, noArguments})
	if at < 0 || !provider.Methods[at].Access.Has(model.Public) || !provider.IsConcrete() {
		return in.report(Incompatible, serviceConfiguration, provider, "the provider has no public constructor without arguments")
	}
	if !provider.Access.Has(model.Public) {
		return in.report(Incompatible, serviceConfiguration, provider, "the provider is not public")
	}
	return in.checkConstructors(provider)
}

// checkConstructors loads what reflection does to find one: the parameter types of them all.
func (in *inspection) checkConstructors(provider *class) *Fault {
	const lastToLoadPrivateOnes, lastToWrap = 8, 23
	throws := serviceConfiguration
	if in.release > lastToWrap {
		throws = noClassDefFound
	}
	for _, m := range provider.Methods {
		if in.art || m.Name != constructor || !m.Access.Has(model.Public) && in.release > lastToLoadPrivateOnes {
			continue
		}
		for _, name := range code.ParseDescriptor(m.Desc.String()).Classes() {
			if c := in.class(provider.space, name); c.err != nil {
				return in.report(c.err.kind, throws, c.err.culprit, "a constructor of the provider "+provider.title()+" needs "+in.graph.ClassTitle(name, provider.found.Source))
			}
		}
	}
	return nil
}

// MissingProviders covers the services that no code is seen to load.
func (s *Survey) MissingProviders(known []*Fault) (faults []*Fault) {
	k := s.linker
	var reported symbol.Set
	for _, f := range known {
		if f.Throws == serviceConfiguration {
			reported.Add(f.Class)
		}
	}
	for service := range s.facts.services() {
		for _, file := range k.filesFor(service, s.facts) {
			for _, name := range file.providers {
				if reported.Has(name) || file.flaw != "" && reported.Has(service) || k.class(file.space, service).err != nil || k.class(file.space, name).found.Found() {
					continue
				}
				faults = append(faults, &Fault{
					Identity: Identity{Throws: serviceConfiguration, Loader: k.loaderName(file.space), From: service, Class: name},
					Kind:     MissingClass, Source: file.element.Source, NamedBy: servicefile.Folder + service.Binary(),
					Reason: servicefile.Folder + service.Binary() + " lists it", Suspects: []model.Name{name},
					Own: file.element.Own, Provided: file.element.Provided,
				})
			}
		}
	}
	return faults
}
