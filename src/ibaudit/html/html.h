/* What the parts of the HTML report share. */
#pragma once

#include <src/ibaudit/report.h>

/* page.html, the style sheets and the scripts. The build turns them into assets.c. */
extern const char html_markup[], html_style[], html_script[];

/* The fabric and the findings as JSON that is safe inside a script element. model.js reads it. */
void html_write_data(FILE *file, const Audited *audited);
