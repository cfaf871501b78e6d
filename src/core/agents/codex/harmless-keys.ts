// The keys of Codex's settings that neither grant nor run anything, with all below them.

/** How it looks and sounds. */
const DISPLAY = `
  tui desktop notice audio realtime file_opener disable_paste_burst hide_agent_reasoning
  show_raw_agent_reasoning suppress_unstable_features_warning`;

/** Which model works, how hard, and what it is told. */
const MODEL = `
  model review_model oss_provider model_provider service_tier personality daybreak responses
  responses_api_metadata model_context_window model_auto_compact_token_limit
  model_auto_compact_token_limit_scope model_post_turn_compact_threshold_percent
  model_reasoning_effort plan_mode_reasoning_effort model_reasoning_summary model_verbosity
  model_catalog_json model_instructions_file instructions developer_instructions compact_prompt
  experimental_compact_prompt_file include_permissions_instructions include_apps_instructions
  include_collaboration_mode_instructions include_environment_context
  include_environment_context_time project_doc_max_bytes project_doc_fallback_filenames
  tool_output_token_limit memories goals experimental_realtime_ws_model
  experimental_realtime_ws_backend_prompt experimental_realtime_ws_startup_context
  experimental_realtime_start_instructions`;

/** Tools whose calls the sandbox and the approval policy still decide. */
const TOOLS = `
  tools tool_suggest skills code_mode orchestrator cloud experimental_use_unified_exec_tool
  background_terminal_max_timeout js_repl_node_path js_repl_node_module_dirs
  permissions.*.description apps.*.omit_tools_from windows.sandbox_private_desktop`;

/** Updates, logins, logs and stored files. */
const UPKEEP = `
  analytics feedback history log_dir sqlite_home rollout_trace ghost_snapshot
  check_for_update_on_startup thread_unload_delay_secs project_root_markers
  allow_symlinked_codex_home experimental_thread_store experimental_thread_store_endpoint
  forced_chatgpt_workspace_id forced_login_method cli_auth_credentials_store apps_mcp_product_sku
  mcp_oauth_credentials_store mcp_oauth_callback_port mcp_optional_startup_grace_ms
  mcp_enterprise_managed_auth otel.environment`;

/** Feature flags that change no decision. */
const FEATURES = `
  features.api_key_cyber_access_programs features.api_key_model_discovery
  features.analytics_plan_history features.auth_elicitation features.bedrock_setup_wizard
  features.browser_annotation_api features.cli_daybreak features.code_mode_host
  features.code_mode_host_output_truncation features.code_mode_interrupt
  features.command_sessions_world_state features.compaction_image_budget
  features.concurrent_reasoning_summaries features.content_item_kinds features.daemon_auto_start
  features.daemon_updates features.defer_async_user_messaging features.defer_goal_tools
  features.deferred_tool_world_state features.enable_request_compression features.fast_mode
  features.gateway_setup_wizard features.gcp_setup_wizard features.goals
  features.guardian_approval features.guardian_include_additional_context
  features.guardian_reuse_parent_compaction features.hide_model_catalog_in_context
  features.image_generation features.in_app_browser features.in_app_chat features.in_app_dictation
  features.in_app_local_automation features.in_app_updates features.in_app_voice
  features.incremental_tools features.incremental_tools_legacy
  features.incremental_tools_legacy_gcp features.login_shell_package_path
  features.mcp_connection_sharing features.mcp_lazy_stdio_startup
  features.mcp_oauth_refresh_coordination features.mcp_shared_repl_cwd features.memories
  features.mentions_v2 features.model_catalog_in_context features.model_catalog_lookup
  features.multi_agent features.multi_agent_v2 features.omit_skill_descriptions features.pets
  features.pets_creation features.plugin_sharing features.prediction_preserve_parent_tools
  features.prevent_idle_sleep features.reasoning_effort_override features.recommended_plugins
  features.respect_system_proxy features.retain_client_tool_outputs features.secret_auth_storage
  features.shell_snapshot features.shell_tool features.sleep_tool
  features.suppress_model_change_announcements features.system_proxy_fallback
  features.tool_call_mcp_elicitation features.tool_suggest features.tui_extensions_statusline
  features.tui_multi_backend features.tui_workspace features.ultrafast_mode
  features.unbounded_connection_retries features.unified_exec features.unified_exec_tty
  features.unified_image_budget features.untrusted_as_tool_output features.use_legacy_landlock
  features.view_image features.web_search_cached features.web_search_indexed_default
  features.workspace_dependencies features.plugin_hooks
  features.use_linux_sandbox_bwrap`;

export const HARMLESS = DISPLAY + MODEL + TOOLS + UPKEEP + FEATURES;
