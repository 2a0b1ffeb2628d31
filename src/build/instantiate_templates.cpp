// A plugin with which g++ instantiates the templates that a header uses before it saves the precompiled header, as
// clang does with -fpch-instantiate-templates. Otherwise it instantiates them again in every build.
//
// The compiler's functions are declared here because few machines have its plugin headers. A compiler that lacks one
// refuses to load the plugin.
union tree_node;
tree_node *get_identifier(const char *name);
tree_node *identifier_global_value(tree_node *identifier);
void instantiate_pending_templates(int retries);

static void after_declaration(void *, void *) {
    static bool has_run;
    // header.rs declares this name after the include.
    if (!has_run && identifier_global_value(get_identifier("__grader_end_of_header"))) {
        has_run = true;
        instantiate_pending_templates(0);
    }
}

extern "C" {
int get_named_event_id(const char *name, int inserts);
void register_callback(const char *plugin, int event, void (*callback)(void *, void *), void *data);

int plugin_is_GPL_compatible;

int plugin_init(void *, void *) {
    // The name is that of the file plugin.so.
    register_callback("plugin", get_named_event_id("PLUGIN_FINISH_DECL", /*inserts=*/0), after_declaration, nullptr);
    return 0;
}
}
