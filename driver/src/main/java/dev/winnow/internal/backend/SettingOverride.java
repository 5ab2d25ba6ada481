package dev.winnow.internal.backend;

/**
 * A setting that Winnow's writes need, though the client has chosen another.
 *
 * @param apply the assignments of a SET that keep the client's value and put Winnow's in its place
 * @param undo those that bring the client's back
 */
public record SettingOverride(String apply, String undo) {}
