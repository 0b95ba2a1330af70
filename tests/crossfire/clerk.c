// A plug-in that does what maps' scripts do: it charges a fee, and has the player pay for its object.
#include <stdarg.h>
#include <string.h>

#include "plugin_common.h"
#include "svnversion.h"

char SvnRevPlugin[] = SVN_REV;

int initPlugin(const char* iversion, f_plug_api gethooksptr) {
  (void)iversion;
  return cf_init_plugin(gethooksptr);
}

int postInitPlugin(void) { return 0; }
int closePlugin(void) { return 0; }

void* getPluginProperty(int* type, ...) {
  va_list arguments;
  va_start(arguments, type);
  const char* const property = va_arg(arguments, const char*);
  if (strcmp(property, "Identification") == 0 || strcmp(property, "FullName") == 0) {
    char* const text = va_arg(arguments, char*);
    snprintf(text, va_arg(arguments, int), "Clerk");
  }
  va_end(arguments);
  return NULL;
}

int eventListener(int* type, ...) {
  va_list arguments;
  va_start(arguments, type);
  object* const goods = va_arg(arguments, object*);
  object* const buyer = va_arg(arguments, object*);
  va_end(arguments);
  const bool has_paid = cf_object_pay_amount(buyer, 25) && cf_object_pay_item(goods, buyer);
  cf_player_message(buyer, has_paid ? "The clerk nods." : "The clerk frowns.", NDI_UNIQUE);
  return 1;
}
