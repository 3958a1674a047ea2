package link

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

var (
	serviceLoader = symbol.Of("java/util/ServiceLoader")
	loadMethod    = symbol.Of("load")
	listsMethods  = []model.Name{symbol.Of("getDeclaredMethods"), symbol.Of("getMethods")}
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

// servicesLoaded returns the services that a use loads: the class constants of
// its method that have a service file.
func (s *scope) servicesLoaded(uses []code.Use, use code.Use, facts *facts) (services []*class) {
	if ref := s.refs[use.Ref]; ref.Class != serviceLoader || ref.Name != loadMethod {
		return nil
	}
	for _, other := range uses {
		if other.Op == code.Mention && len(facts.services()[s.refs[other.Ref].Class]) > 0 {
			if service := s.resolve(other.Ref).class; service.err == nil {
				services = append(services, service)
			}
		}
	}
	return services
}

// checkIndirectLoads checks the classes that a call to the platform loads. It
// reports whether the call is not one of those.
func (in *inspection) checkIndirectLoads(uses []code.Use, i int) bool {
	switch ref := in.refs[in.use.Ref]; {
	case ref.Class == serviceLoader:
		in.volatile = true
		for _, service := range in.servicesLoaded(uses, in.use, in.facts) {
			in.checkProviders(service)
		}
	case ref.Class == classClass && slices.Contains(listsMethods, ref.Name):
		if i > 0 && uses[i-1].Op == code.Mention {
			in.volatile = true
			in.checkDescriptors(in.resolve(uses[i-1].Ref).class, ref.Name == listsMethods[0])
		}
	default:
		return true
	}
	return false
}

func (in *inspection) checkDescriptors(c *class, privateToo bool) {
	if c.err != nil || c.onPlatform() {
		return
	}
	for _, m := range c.Methods {
		if m.Name == constructor || !privateToo && !m.Access.Has(model.Public) {
			continue
		}
		for _, name := range code.ParseDescriptor(m.Desc.String()).Classes() {
			if f, _ := in.loads(in.class(c.space, name)); f != nil {
				f.Reason = "reflection on " + c.title() + " loads every type in its methods' descriptors"
			}
		}
	}
}

// checkProviders takes the caller's loader for the context class loader.
func (in *inspection) checkProviders(service *class) {
	caller := in.spaces[in.from.space].loader
	for _, file := range in.filesFor(service.name, in.facts) {
		if !caller.Sees(in.spaces[file.space].loader) {
			continue
		}
		if source := file.element.Source; file.flaw != "" {
			f := in.report(MalformedServiceFile, serviceConfiguration, service, fmt.Sprintf("in %s%s of %s, %s", servicefile.Folder, service.name.Binary(), source.Title(), file.flaw))
			f.Target, f.OnPlatform, f.Suspects = source, false, nil
			continue
		}
		for _, name := range file.providers {
			if f := in.checkProvider(service, in.class(in.from.space, name)); f != nil {
				f.Reason += "; " + file.element.Source.Title() + " lists it in " + servicefile.Folder + service.name.Binary()
			}
		}
	}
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
	case provider.Opaque || provider.onPlatform() || provider.found.Element.Module != "":
		return nil
	case !provider.isA(service) && !provider.unrooted:
		return in.reportNoSubtype(provider, service, serviceConfiguration, "implement")
	}
	at := provider.method(selector{constructor, noArguments})
	if at < 0 || !provider.Methods[at].Access.Has(model.Public) || !provider.isConcrete() {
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

// missingProviders covers the services that no code is seen to load.
func (s *Survey) missingProviders(known []*Fault) (faults []*Fault) {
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
