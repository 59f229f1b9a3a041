// This builds only where XGBoost is installed and new enough: the call is from 1.6.
#include <xgboost/c_api.h>

int main(void) {
    int (*volatile save)(BoosterHandle, const char *, bst_ulong *, const char **) =
        XGBoosterSaveModelToBuffer;
    return !save;
}
